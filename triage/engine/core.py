"""One open database, and the newest snapshot of it."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

from triage.engine import feature_store, scorer_cache, training
from triage.engine.categories import training as category_training
from triage.engine.feature_cache import FeatureCache, Outdated
from triage.engine.label_table import LabelTable
from triage.engine.scorer_cache import TrainedScorer
from triage.engine.snapshot import Snapshot, TrainingResult
from triage.files import data_folder
from triage.formats import Reading, ReadOptions
from triage.message import Kind
from triage.progress import Progress, on_terminal
from triage.store import meta
from triage.store.database import Database
from triage.store.failures import StoreError
from triage.store.meta import Change as Change
from triage.tuning import return_free_memory

_Result = TypeVar("_Result")
_MOST_REBUILDS = 2


def default_path() -> Path:
    return data_folder() / "triage.db"


class Engine:
    """Safe to share between threads. Opening it upgrades an older database, and reports that to `progress`."""

    def __init__(self, path: Path | None = None, *, create: bool = True, progress: Progress = on_terminal) -> None:
        self.database = Database(path or default_path(), create=create or path is None, progress=progress)
        self.path = self.database.path
        self.closing = threading.Event()
        self._table_lock, self._training_lock = threading.Lock(), threading.RLock()
        self._table: LabelTable | None = None
        self._feature_cache: FeatureCache | None = None
        self._trained: TrainingResult | None = None
        try:
            with self.database.reading() as connection:
                is_outdated = feature_store.is_outdated(connection)
            if is_outdated:
                feature_store.rebuild(self.database, self.closing, progress)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.closing.set()
        self.database.close()

    def read(self, path: Path, columns: ReadOptions | None = None) -> Reading:
        """Read a file or folder, but never the database: opening and closing it would drop SQLite's locks."""
        return Reading(path, columns, avoid=self.database.files())

    def changes_since(self, snapshot: Snapshot) -> Change:
        """Return what any process has written since a snapshot."""
        self.database.require_in_place()
        with self.database.reading() as connection:
            return meta.revision(connection).changes_since(snapshot.table.revision)

    def snapshot(self) -> Snapshot:
        """Return the labels as they are now, with the last scores. This never waits for a retraining."""
        trained = self._trained  # taken first, so that it is never newer than the table
        with self._table_lock, self.database.reading() as connection:
            self._table = LabelTable.read(connection, self._table)
            return Snapshot(self._table, trained)

    def train(self) -> TrainingResult:
        """Retrain and rescore, as far as messages, labels, rules or categories have changed."""

        def update(table: LabelTable, feature_cache: FeatureCache) -> TrainingResult:
            if self._trained and category_training.trains_like(table, self._trained.table):
                categories = self._trained.categories
            else:
                categories = category_training.train_all(table, feature_cache)
            if self._trained is None or not table.trains_like(self._trained.table):
                models = {kind: training.fit(kind, table, feature_cache) for kind in table.kinds}
                scores = training.score_all(models, table, feature_cache)
                suspects = training.suspects(models, table, feature_cache)
                self._trained = TrainingResult(
                    table, feature_cache, models, scores, suspects, table.revision, categories
                )
            elif table is not self._trained.table:
                self._trained = replace(self._trained, table=table, feature_cache=feature_cache, categories=categories)
            return self._trained

        with self._training_lock:
            return self.with_features(update)

    def retrain(self) -> Snapshot:
        """Return a snapshot whose scores are those of its labels."""
        trained = self.train()
        return Snapshot(trained.table, trained)

    def scorer_for(self, kind: Kind) -> TrainedScorer:
        """Return the scorer of the current labels, without rescoring what is stored."""

        def fit(table: LabelTable, feature_cache: FeatureCache) -> TrainedScorer:
            fitted = TrainedScorer(training.fit(kind, table, feature_cache).scorer, table.still_needed(kind))
            scorer_cache.save(self.database, kind, table.revision, fitted)
            return fitted

        trained = self._trained
        if trained and kind in trained.models and self.snapshot().table.trains_like(trained.table):
            return TrainedScorer(trained.models[kind].scorer, trained.table.still_needed(kind))
        return scorer_cache.load(self.database, kind) or self.with_features(fit)

    def release_memory(self) -> None:
        """Let go of the features and the scores, before a long idle time. The next training reloads them."""
        with self._training_lock:
            if self._trained or self._feature_cache:
                self._trained = self._feature_cache = None
                return_free_memory()

    def with_features(self, work: Callable[[LabelTable, FeatureCache], _Result]) -> _Result:
        """Run `work` on the current table and its features, and again if those turn out damaged or replaced."""
        rebuilds = 0
        while True:
            try:
                with self._training_lock:
                    table = self.snapshot().table
                    feature_cache = FeatureCache.open(
                        self.database, self.closing, table.ids, table.block_ids, self._feature_cache
                    )
                    examples = min(len(feature_cache.distinct(table.labels != 0)), 2 * training.MOST_EXAMPLES)
                    self._feature_cache = feature_cache = feature_cache.leaving_room_for(examples)
                return work(table, feature_cache)
            except Outdated:
                if self.snapshot().table.block_ids != table.block_ids:
                    continue  # another writer has replaced blocks
                if (rebuilds := rebuilds + 1) > _MOST_REBUILDS:
                    raise StoreError(f"{self.path} is damaged. Restore a backup, or start a new database.") from None
                feature_store.rebuild(self.database, self.closing)
