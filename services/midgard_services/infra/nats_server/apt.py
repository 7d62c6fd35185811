"""Download the distribution's nats-server with apt, as any user, leaving the system untouched."""

import platform
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from midgard_services.infra.nats_server.errors import BrokerError

STEP_TIMEOUT_SECONDS = 300
DEBIAN_SUITES = {"bookworm", "trixie", "forky", "oldstable", "stable", "testing"}
DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"

# The machine's own settings (proxy, credentials) still apply. Its hooks must not run, because
# they act on the system's state, and nothing may waive the signature check.
SETTINGS = """\
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Update::Post-Invoke-Stats;
APT::Default-Release "";
APT::Get::AllowUnauthenticated "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Languages "none";
"""


def is_available() -> bool:
    return all(shutil.which(tool) for tool in ("apt-get", "dpkg"))


def download_server(from_testing: bool = False) -> bytes:
    """The nats-server program, out of a package whose signature apt has checked.

    On Debian, `from_testing` takes it from the next release, which has the newest server.
    """
    release = platform.freedesktop_os_release()
    if release.get("ID") == "debian" and from_testing:
        suite = "forky"
    elif (release.get("ID"), release.get("VERSION_ID")) == ("debian", "12"):
        suite = "trixie"  # Debian 12's own build cannot sync each write to disk.
    else:
        return _download(source=None)
    failure = BrokerError("apt's sources name no Debian mirror.")
    fields = "$(REPO_URI) $(RELEASE) $(COMPONENT)"
    targets = _run("apt-get", "indextargets", "--no-release-info", "--format", fields)
    for mirror in debian_mirrors(targets):
        try:
            return _download(f"deb [signed-by={DEBIAN_KEYRING}] {mirror} {suite} main\n")
        except BrokerError as error:
            failure = error
    raise failure


def debian_mirrors(targets: str) -> list[str]:
    """The repositories that may be Debian's, likeliest first, from "URI SUITE COMPONENT" lines."""
    suites: dict[str, set[str]] = {}
    for line in targets.splitlines():
        match line.split():
            case [uri, suite, "main"]:
                suites.setdefault(uri, set()).add(suite)
    mirrors = [uri for uri in suites if suites[uri] & DEBIAN_SUITES]
    # Vendors name their suites after Debian's too, but have no "-updates" beside them.
    return sorted(mirrors, key=lambda uri: not any(s.endswith("-updates") for s in suites[uri]))


def _download(source: str | None) -> bytes:
    """Download from the one given source, or else from the machine's own."""
    with tempfile.TemporaryDirectory(prefix="midgard-apt-") as name:
        work = Path(name)
        for folder in ("lists/partial", "cache/archives/partial", "empty"):
            (work / folder).mkdir(parents=True)
        (work / "status").touch()
        (work / "apt.conf").write_text(SETTINGS)
        paths = {"State::Lists": "lists", "State::Status": "status", "Cache": "cache"}
        if source:
            (work / "sources.list").write_text(source)
            paths |= {"Etc::SourceList": "sources.list", "Etc::SourceParts": "empty"}
        options = ["-q", f"--config-file={work / 'apt.conf'}"]
        options += [f"--option=Dir::{key}={work / path}" for key, path in paths.items()]

        _run("apt-get", "update", "--error-on=any", *options)
        _run("apt-get", "download", "nats-server", *options, cwd=work)
        for package in work.glob("nats-server_*.deb"):
            _run("dpkg", "-x", str(package), str(work / "root"))
        for program in work.glob("root/usr/*bin/nats-server"):
            return program.read_bytes()
    raise BrokerError("apt's nats-server package holds no nats-server program.")


def _run(*command: str, cwd: Path | None = None) -> str:
    step = " ".join(command[:2])
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=STEP_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise BrokerError(f"`{step}` took more than {STEP_TIMEOUT_SECONDS} seconds.") from None
    if done.returncode != 0:
        last_words = " ".join(done.stderr.splitlines()[-3:])
        without_credentials = re.sub(r"//[^/\s]*@", "//", last_words)
        raise BrokerError(f"`{step}` failed: {without_credentials.rstrip('.')}.")
    return done.stdout
