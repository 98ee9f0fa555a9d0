"""Which of a server's folders is Junk, Archive and Sent: by the user's choice, else by its flags, else by its name."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection as Transaction

from triage.accounts.connection import INBOX, Folder
from triage.accounts.errors import AccountError
from triage.actions.accounts import placing
from triage.actions.accounts.account import Account, Settings
from triage.engine.core import Engine
from triage.formats import marks
from triage.formats.folders import tags_of
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies
from triage.store.accounts.accounts import Role as Role
from triage.store.accounts.accounts import SyncedFolder
from triage.store.categories import filing

CHOOSABLE_ROLES = Role.JUNK, Role.ARCHIVE, Role.SENT


_NOT_THE_USERS_OWN = {r"\all", r"\drafts", r"\flagged", r"\important", r"\junk", r"\sent", r"\trash"}


class FolderChoice(NamedTuple):
    names: list[str]  # all but the inbox
    by_role: dict[Role, str]
    own: dict[str, str]  # those that the user has made, each with a name that would suit its category
    categories: dict[str, int | None]  # those that are tied to one; None if they were, and hold mail that Triage filed


def check_usable(settings: Settings, names: Sequence[str], tied: Collection[str] = ()) -> None:
    """Refuse a choice of folders that cannot work."""
    chosen = [*filter(None, settings.chosen_folders.values()), *tied]
    for name in chosen:
        if name not in names:
            raise AccountError(f"“{name}” is not a folder that can be chosen. The account has: {', '.join(names)}.")
        if chosen.count(name) > 1:
            raise AccountError(f"The folder “{name}” can have only one use.")


def choose(engine: Engine, account: Account, on_server: Sequence[Folder], *, is_gmail: bool) -> FolderChoice:
    with engine.database.reading() as transaction:
        known = stored.folders(transaction, account.id).values()
        in_use = {folder.role: folder.name for folder in known}
        # An untied folder is still followed for as long as moves into it can be undone.
        ties: dict[str, int | None] = {
            folder.name: None
            for folder in known
            if folder.role is Role.CATEGORY and copies.holds_moved_mail(transaction, folder.id)
        }
        ties |= filing.tags(transaction, account.id)
    free = {folder.name: folder for folder in on_server if folder.name != INBOX}
    names, by_role, chosen = sorted(free), {Role.INBOX: INBOX}, account.settings.chosen_folders
    for role in sorted(CHOOSABLE_ROLES, key=lambda role: role not in chosen):
        flags = {f"\\{role}", *([r"\all"] if is_gmail and role is Role.ARCHIVE else [])}
        candidates = [
            chosen.get(role),
            in_use.get(role),  # a guess stands once it is made, since labels hang on it
            *(name for name, folder in free.items() if folder.flags & flags),
            *(name for name, folder in free.items() if name not in ties and _is_named_for(role, folder)),
        ]
        if chosen.get(role) != "" and (name := next((name for name in candidates if name in free), None)):
            by_role[role] = free.pop(name).name
    own = {name: "/".join(free[name].path) for name in names if name in free and _is_the_users_own(free[name])}
    return FolderChoice(names, by_role, own, {name: category_id for name, category_id in ties.items() if name in free})


def differs(known: dict[int, SyncedFolder], choice: FolderChoice) -> bool:
    in_use = {one.name: (one.role, one.category_id) for one in known.values() if one.uidvalidity is not None}
    return in_use != _uses(choice)


def follow(transaction: Transaction, account: Account, choice: FolderChoice) -> None:
    """Make the stored folders those of the choice."""
    known, wanted = stored.folders(transaction, account.id), _uses(choice)
    new = {name: use for name, use in wanted.items() if name not in {folder.name for folder in known.values()}}
    relabelled: list[int] = []
    for folder in known.values():
        use = folder.role, folder.category_id
        if wanted.get(folder.name) == use:
            continue
        relabelled += copies.messages_in(transaction, folder.id)
        if folder.role is Role.CATEGORY and folder.name in choice.categories:
            stored.change_folder(transaction, folder.id, category_id=choice.categories[folder.name])
        elif folder.name in choice.names:  # the user has given it another use, or none
            stored.remove_folder(transaction, folder.id)
            new |= {folder.name: wanted[folder.name]} if folder.name in wanted else {}
        else:  # it was renamed or deleted, and its mail keeps its labels
            name = next((name for name in new if new[name] == use), folder.name)
            new.pop(name, None)
            copies.mark_gone(transaction, folder.id, copies.uids(transaction, folder.id)[0])
            stored.change_folder(transaction, folder.id, name=name, uidvalidity=None)
    for name, (role, category_id) in new.items():
        stored.add_folder(transaction, account.id, name, role, category_id)
    placing.rewrite(transaction, account.id, relabelled)


def _uses(choice: FolderChoice) -> dict[str, tuple[Role, int | None]]:
    uses: dict[str, tuple[Role, int | None]] = {name: (role, None) for role, name in choice.by_role.items()}
    return uses | {name: (Role.CATEGORY, category_id) for name, category_id in choice.categories.items()}


def _is_the_users_own(folder: Folder) -> bool:
    return not folder.flags & _NOT_THE_USERS_OWN and bool(tags_of("/".join(folder.path)))


def _is_named_for(role: Role, folder: Folder) -> bool:
    if len(folder.path) > 1:  # such as Clients/Junk
        return False
    if role is Role.ARCHIVE:
        return r"\all" not in folder.flags and marks.is_archive(folder.path[0])
    return marks.of_folders(folder.path) == (marks.JUNK if role is Role.JUNK else marks.SENT)
