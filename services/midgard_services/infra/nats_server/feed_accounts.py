"""The NATS accounts of the event feed, for the server that `serve` runs and for a cluster."""

from typing import Final

PUBLISHER: Final = "publisher"
SUBSCRIBER: Final = "subscriber"
# The stream sends each message that it has stored to its subject with this prefix.
STORED_PREFIX: Final = "stored"

# The entries of an `accounts` block. `deploy/generate` copies them to deploy/nats/feed.conf.
ACCOUNTS: Final = """\
# NATS checks the subject of a message, but not the one that it names for its reply. So subscribers
# have an account of their own, and it imports no way to write to a stream or to change one.
FEED {
  jetstream: enabled
  users: [{ user: publisher, password: $MIDGARD_PUBLISHER_PASSWORD }]
  exports: [
    { service: "$JS.API.STREAM.NAMES" }
    { service: "$JS.API.STREAM.LIST" }
    { service: "$JS.API.STREAM.INFO.*" }
    { service: "$JS.API.STREAM.MSG.GET.*" }
    { service: "$JS.API.CONSUMER.>", response_type: stream, response_threshold: "10m" }
    { service: "$JS.ACK.>" }
    { service: "$JS.FC.>" }
    { stream: "_INBOX.>" }
    { stream: "stored.midgard.>" }
  ]
}
SUBSCRIBERS {
  # An account with no JetStream answers $JS.API itself, so its imports go by another name.
  mappings: { "$JS.API.>": "feed.>" }
  imports: [
    { service: { account: FEED, subject: "$JS.API.STREAM.NAMES" }, to: "feed.STREAM.NAMES" }
    { service: { account: FEED, subject: "$JS.API.STREAM.LIST" }, to: "feed.STREAM.LIST" }
    { service: { account: FEED, subject: "$JS.API.STREAM.INFO.*" }, to: "feed.STREAM.INFO.*" }
    { service: { account: FEED, subject: "$JS.API.STREAM.MSG.GET.*" }, to: "feed.STREAM.MSG.GET.*" }
    { service: { account: FEED, subject: "$JS.API.CONSUMER.>" }, to: "feed.CONSUMER.>" }
    { service: { account: FEED, subject: "$JS.ACK.>" } }
    { service: { account: FEED, subject: "$JS.FC.>" } }
    # A push consumer delivers to an inbox.
    { stream: { account: FEED, subject: "_INBOX.>" } }
    # A plain subscription gets only what was stored, and never a publisher's rejected attempt.
    { stream: { account: FEED, subject: "stored.midgard.>" }, to: "midgard.>" }
  ]
  users: [
    {
      user: subscriber, password: $MIDGARD_SUBSCRIBER_PASSWORD
      permissions: {
        publish: [
          "feed.STREAM.NAMES", "feed.STREAM.LIST", "feed.STREAM.INFO.*", "feed.STREAM.MSG.GET.*"
          "feed.CONSUMER.>", "$JS.ACK.>", "$JS.FC.>"
        ]
        subscribe: ["_INBOX.>", "midgard.>"]
      }
    }
  ]
}
"""
