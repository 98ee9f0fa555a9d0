"""Replace PyInstaller's hook, so that unused plugins, and the libraries that only they need, are never collected."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

PLUGINS = (
    "platforminputcontexts/*compose*",
    "platforminputcontexts/*ibus*",
    "platforms/*cocoa*",
    "platforms/*offscreen*",
    "platforms/*wayland*",
    "platforms/*windows*",
    "platforms/*xcb*",
    "platformthemes/*xdgdesktopportal*",
    "wayland-decoration-client/*",
    "wayland-shell-integration/*xdg-shell*",
)

hiddenimports, all_plugins, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in all_plugins if any(map(Path(source).match, PLUGINS))]
