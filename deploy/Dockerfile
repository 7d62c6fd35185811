# The image for `serve`, and for the services of a cluster. From the top of the checkout:
#   docker build --file deploy/Dockerfile --tag midgard .

FROM python:3.11-slim-trixie AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/midgard \
    && /opt/midgard/bin/pip install --no-cache-dir --constraint deploy/constraints.txt .

FROM python:3.11-slim-trixie
# Debian keeps only a package's latest build, so a pinned version would stop building.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl nats-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /tmp midgard \
    && install -d -o midgard -g midgard -m 0700 \
        /var/lib/midgard /var/lib/nats-1 /var/lib/nats-2 /var/lib/nats-3
COPY --from=build /opt/midgard /opt/midgard
ENV PATH=/opt/midgard/bin:$PATH
USER 10001:10001
WORKDIR /var/lib/midgard
EXPOSE 8000
ENTRYPOINT ["midgard"]
CMD ["serve", "--data", "/var/lib/midgard", "--host", "0.0.0.0"]
