"""The big providers: their servers, and what each wants before it lets a mail program in."""

from typing import NamedTuple

from triage.accounts.login import Server


class OAuthService(NamedTuple):
    name: str
    authorization_url: str
    token_url: str
    scope: str
    redirect_host: str


class Provider(NamedTuple):
    name: str
    server: Server
    domains: str
    exchangers: str  # where the MX records of the domains that it hosts end
    advice: str
    oauth: str | None = None  # a key of OAUTH_SERVICES
    takes_passwords: bool = True
    user_is_local_part: bool = False


OAUTH_SERVICES = {
    "google": OAuthService(
        "Google",
        "https://accounts.google.com/o/oauth2/v2/auth",
        "https://oauth2.googleapis.com/token",
        "https://mail.google.com/",
        "127.0.0.1",
    ),
    "microsoft": OAuthService(
        "Microsoft",
        "https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
        "https://login.microsoftonline.com/common/oauth2/v2.0/token",
        "https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
        "localhost",
    ),
}

_APP_PASSWORD = "{} needs an app password, not your usual one. Make it in your account's security settings."
_TURN_ON = "{} needs IMAP turned on first, in the settings of its web mail."
_CODE = _TURN_ON + " Use the authorisation code that it then gives you as the password."

PROVIDERS = (
    Provider(
        "Gmail",
        Server("imap.gmail.com"),
        "gmail.com googlemail.com",
        "google.com googlemail.com",
        "Gmail needs an app password, not your usual one. Turn on 2-Step Verification, then make it at "
        "myaccount.google.com/apppasswords. Work and school accounts may allow only OAuth.",
        oauth="google",
    ),
    Provider(
        "Outlook",
        Server("outlook.office365.com"),
        "outlook.com outlook.de outlook.fr outlook.es hotmail.com hotmail.co.uk hotmail.de hotmail.fr hotmail.it "
        "hotmail.es live.com live.co.uk live.de live.fr msn.com",
        "outlook.com",
        "Microsoft takes no passwords from mail programs, only OAuth. Register a desktop app in Microsoft Entra, with "
        "the redirect address http://localhost, and give Triage its client id.",
        oauth="microsoft",
        takes_passwords=False,
    ),
    Provider(
        "iCloud",
        Server("imap.mail.me.com"),
        "icloud.com me.com mac.com",
        "icloud.com",
        _APP_PASSWORD.format("iCloud"),
        user_is_local_part=True,
    ),
    Provider(
        "Yahoo",
        Server("imap.mail.yahoo.com"),
        "yahoo.com yahoo.co.uk yahoo.ca yahoo.de yahoo.fr yahoo.es yahoo.it yahoo.com.au ymail.com rocketmail.com",
        "yahoodns.net",
        _APP_PASSWORD.format("Yahoo"),
    ),
    Provider("AOL", Server("imap.aol.com"), "aol.com aim.com", "", _APP_PASSWORD.format("AOL")),
    Provider(
        "Fastmail",
        Server("imap.fastmail.com"),
        "fastmail.com fastmail.fm",
        "messagingengine.com",
        _APP_PASSWORD.format("Fastmail"),
    ),
    Provider("GMX", Server("imap.gmx.net"), "gmx.net gmx.de gmx.at gmx.ch", "", _TURN_ON.format("GMX")),
    Provider("GMX", Server("imap.gmx.com"), "gmx.com gmx.co.uk gmx.fr", "", _TURN_ON.format("GMX")),
    Provider("WEB.DE", Server("imap.web.de"), "web.de", "", _TURN_ON.format("WEB.DE")),
    Provider(
        "Proton",
        Server("127.0.0.1", 1143, starttls=True),
        "proton.me protonmail.com protonmail.ch pm.me",
        "protonmail.ch",
        "Proton needs its Bridge program running on this computer. Use the password that Bridge shows, export "
        "Bridge's TLS certificate, and give that as the certificate file.",
    ),
    Provider("163", Server("imap.163.com"), "163.com", "", _CODE.format("163")),
    Provider("126", Server("imap.126.com"), "126.com", "", _CODE.format("126")),
    Provider("Yeah", Server("imap.yeah.net"), "yeah.net", "", _CODE.format("Yeah")),
    Provider("QQ", Server("imap.qq.com"), "qq.com foxmail.com", "", _CODE.format("QQ")),
)


def of_domain(domain: str) -> Provider | None:
    return next((provider for provider in PROVIDERS if domain in provider.domains.split()), None)


def of_exchanger(host: str) -> Provider | None:
    for provider in PROVIDERS:
        if any(f".{host}".endswith(f".{ending}") for ending in provider.exchangers.split()):
            return provider
    return None


def of_server(server: Server) -> Provider | None:
    return next((provider for provider in PROVIDERS if provider.server == server), None)
