"""Adds an account, or signs in to one again. The server is shown before a password goes to it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QSpinBox, QWidget

from triage.accounts import credentials, providers
from triage.accounts.discovery import Found, discover
from triage.accounts.errors import AccountError
from triage.accounts.login import STARTTLS_PORT, TLS_PORT, Login, Server, checked_address, read_certificates
from triage.actions.accounts import managing
from triage.actions.accounts.managing import Added
from triage.engine.core import Engine
from triage.ui import phrases
from triage.ui.accounts.forms import ServerDialog, form
from triage.ui.background import SerialWorker
from triage.ui.widgets.basic import STRETCH, Button, Text, row

_PASSWORD, _COMMAND = "password", "command"  # the other ways to sign in are the keys of OAUTH_SERVICES
_PROMISE = (
    "Triage reads your inbox, Junk and Archive, and learns from how you sort them. It talks only to your own mail "
    "server, moves mail only when you say so, and never deletes any."
)


class SignInDialog(ServerDialog):
    saved = Signal(object)

    def __init__(self, parent: QWidget, engine: Engine, worker: SerialWorker, earlier: Login | None = None) -> None:
        super().__init__(parent, "Sign in" if earlier else "Add a mail account", worker, "Continue")
        self._engine, self._certificates = engine, earlier.certificates if earlier else None
        self._has_server = self._shows_settings = self._is_from_dns = False
        self.address, self.host, self.user = QLineEdit(placeholderText="name@example.com"), QLineEdit(), QLineEdit()
        self.password, self.client_secret = (QLineEdit(echoMode=QLineEdit.EchoMode.Password) for _ in range(2))
        self.client_id, self.command = QLineEdit(), QLineEdit(placeholderText="pass show mail")
        self.method, self.security = QComboBox(), QComboBox()
        self.method.addItem("A password", _PASSWORD)
        self.method.addItem("A command that prints the password", _COMMAND)
        for key, service in providers.OAUTH_SERVICES.items():
            self.method.addItem(f"{service.name} in the browser (OAuth)", key)
        self.security.addItems(["TLS", "STARTTLS"])
        self.port = QSpinBox(minimum=1, maximum=65535, value=TLS_PORT)
        self.port.setAccessibleName("Port")
        self.security.setAccessibleName("Security")
        self.summary, self.advice, self.trusted = Text(role="strong"), Text(role="note"), Text(wrap=False)
        self.change = Button("Change", self._show_settings, "link")
        self.choose_file = Button("Choose a file…", self._choose_certificate)
        self.untrust = Button("Remove", partial(self._trust, None), "link")
        self._summary_row, self._port_row = row(self.summary, self.change), row(self.port, self.security, STRETCH)
        self._summary_row.setStretch(0, 1)
        self._trust_row = row(self.trusted, STRETCH, self.untrust, self.choose_file)
        self._form = form(
            ("Address", self.address),
            ("Server", self._summary_row),
            ("Server", self.host),
            ("Port", self._port_row),
            ("User", self.user),
            ("Certificate", self._trust_row),
            ("Sign in with", self.method),
            ("Password", self.password),
            ("Command", self.command),
            ("Client id", self.client_id),
            ("Client secret", self.client_secret),
        )
        self.lay_out(*([] if earlier else [Text(_PROMISE, "quiet")]), self._form, self.advice)
        self.address.textEdited.connect(self._forget_server)
        self.host.textEdited.connect(self._take_typed_server)
        self.method.currentIndexChanged.connect(self._arrange)
        self.security.activated.connect(lambda index: self.port.setValue((TLS_PORT, STARTTLS_PORT)[index]))
        if earlier:
            self._fill_in(earlier)
        self._arrange()

    def submit(self) -> None:
        try:
            address = checked_address(self.address.text())
            if self._has_server:
                self._log_in(address)
            else:
                self.attempt("Looking for the server…", partial(discover, address), partial(self._found, address))
        except AccountError as error:
            self.show_error(str(error))

    def _server(self) -> Server:
        return Server(self.host.text().strip(), self.port.value(), starttls=self.security.currentIndex() == 1)

    def _fill_in(self, login: Login) -> None:
        self.address.setText(login.address)
        self.address.setReadOnly(True)
        self.client_id.setText(login.oauth_client_id or "")
        self.command.setText(command := credentials.password_command(login) or "")
        self._take(Found(login.server, login.user, False), login.oauth_provider or (_COMMAND if command else _PASSWORD))

    def _found(self, address: str, found: Found | None) -> None:
        if address != self.address.text().strip().lower():  # it was changed meanwhile
            return
        provider = found and providers.of_server(found.server)
        self._shows_settings = found is None
        method = provider.oauth if provider and not provider.takes_passwords else None
        self._take(found or Found(Server(""), address, False), method or _PASSWORD)

    def _take(self, found: Found, method: str) -> None:
        self._has_server, self._is_from_dns = True, found.is_from_dns
        self.host.setText(found.server.host)
        self.port.setValue(found.server.port)
        self.security.setCurrentIndex(found.server.starttls)
        self.user.setText(found.user)
        self.method.setCurrentIndex(self.method.findData(method))
        self._arrange()
        first = {_PASSWORD: self.password, _COMMAND: self.command}.get(method, self.client_id)
        (first if found.server.host else self.host).setFocus()

    def _forget_server(self) -> None:
        self._has_server, self._certificates = False, None
        self._arrange()

    def _take_typed_server(self) -> None:
        self._is_from_dns = False
        self._arrange()

    def _show_settings(self) -> None:
        self._shows_settings = True
        self._arrange()
        self.host.setFocus()

    def _choose_certificate(self) -> None:
        kinds = "Certificates (*.pem *.crt *.cer);;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Trust a certificate for this account", str(Path.home()), kinds)[
            0
        ]:
            try:
                self._trust(read_certificates(Path(name)))
            except AccountError as error:
                self.show_error(str(error))

    def _trust(self, certificates: str | None) -> None:
        self._certificates = certificates
        self.show_error(None)
        self._arrange()

    def _arrange(self) -> None:
        """Show the rows that this step, and this way of signing in, need."""
        method = self.method.currentData()
        shown = {
            (self._summary_row,): not self._shows_settings,
            (self.host, self._port_row, self.user, self._trust_row): self._shows_settings,
            (self.method,): True,
            (self.password,): method == _PASSWORD,
            (self.command,): method == _COMMAND,
            (self.client_id,): method in providers.OAUTH_SERVICES,
            (self.client_secret,): method == "google",
        }
        for fields, is_shown in shown.items():
            for field in fields:
                self._form.setRowVisible(field, self._has_server and is_shown)
        self.summary.setText(phrases.visible(str(self._server())))
        self.trusted.setText("Your own file" if self._certificates else "Checked by the system")
        self.untrust.setVisible(bool(self._has_server and self._shows_settings and self._certificates))
        self.advice.say(self._advice() if self._has_server else None)
        self.go_on.setText("Log in" if self._has_server else "Continue")
        self.fit()

    def _advice(self) -> str:
        server, parts = self._server(), []
        if not server.host:
            parts.append("No server was found for this address. Your provider's help pages give it under “IMAP”.")
        elif self._is_from_dns:
            parts.append("DNS gave this server. Log in only if it belongs to your provider.")
        if self.method.currentData() == "google":
            parts.append("Make a desktop OAuth client in the Google Cloud console, and enter its id and secret.")
        elif provider := providers.of_server(server):
            parts.append(provider.advice)
        return " ".join(parts)

    def _log_in(self, address: str) -> None:
        method, server = self.method.currentData(), self._server()
        login = Login(address, self.user.text().strip() or address, server, self._certificates)
        password, command, client_secret = self.password.text(), self.command.text().strip(), self.client_secret.text()
        if method in providers.OAUTH_SERVICES:
            login = replace(login, oauth_provider=method, oauth_client_id=self.client_id.text().strip())
        entered = {_PASSWORD: (password, "password"), _COMMAND: (command, "command")}
        for value, name in ((server.host, "server's name"), entered.get(method, (login.oauth_client_id, "client id"))):
            if not value:
                raise AccountError(f"Enter the {name}.")
        engine, is_closed = self._engine, self._closed.is_set

        def add() -> Added:
            if not login.oauth_provider:
                return managing.add(engine, login, password, command if method == _COMMAND else None, None, is_closed)
            from triage.accounts import oauth

            grant = oauth.authorize(login, client_secret.strip(), lambda url: None, is_closed)
            return managing.add(engine, login, str(grant), is_cancelled=is_closed)

        self.attempt("Go on in your browser…" if login.oauth_provider else "Logging in…", add, self._finish)

    def _finish(self, added: Added) -> None:
        self.accept()
        self.saved.emit(added)
