"""Find an address's server: in the built-in table, else by its domain's MX records, else by its SRV records."""

from typing import Any, NamedTuple

from triage.accounts import providers
from triage.accounts.login import Server

_DNS_SECONDS = 4


class Found(NamedTuple):
    server: Server
    user: str
    is_from_dns: bool  # DNS can be forged, so the user should look at the host before a password goes there


def discover(address: str) -> Found | None:
    local_part, _, domain = address.rpartition("@")
    if provider := providers.of_domain(domain):
        return Found(provider.server, local_part if provider.user_is_local_part else address, False)
    for record in sorted(_records(domain, "MX"), key=lambda record: record.preference):
        if provider := providers.of_exchanger(_host(record.exchange)):
            return Found(provider.server, address, True)
    for service, starttls in (("_imaps", False), ("_imap", True)):
        for record in sorted(_records(f"{service}._tcp.{domain}", "SRV"), key=lambda one: (one.priority, -one.weight)):
            if host := _host(record.target):  # a lone dot says that the service is not offered
                return Found(Server(host, record.port, starttls), address, True)
    return None


def _host(name: object) -> str:
    return str(name).rstrip(".").lower()


def _records(name: str, kind: str) -> list[Any]:
    import dns.exception
    import dns.resolver

    try:
        return list(dns.resolver.resolve(name, kind, lifetime=_DNS_SECONDS))
    except dns.exception.DNSException:
        return []
