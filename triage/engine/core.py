"""One open database, and the newest snapshot of it."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self, TypeVar

from triage.engine import training
from triage.engine.feature_cache import FeatureCache, Outdated
from triage.engine.label_table import LabelTable
from triage.engine.snapshot import Snapshot, TrainingResult
from triage.files import data_folder
from triage.formats import Columns, Reading
from triage.message import Kind
from triage.model.scorer import Scorer
from triage.store import meta
from triage.store.database import Database

_Result = TypeVar("_Result")


def default_path() -> Path:
    return data_folder() / "triage.db"


class Engine:
    """Safe to share between threads. The other modules of this package act on it."""

    def __init__(self, path: Path | None = None, *, create: bool = True) -> None:
        self.database = Database(path or default_path(), create=create or path is None)
        self.path = self.database.path
        self.closing = threading.Event()
        self._looking, self._learning = threading.Lock(), threading.RLock()
        self._table: LabelTable | None = None
        self._feature_cache: FeatureCache | None = None
        self._judgement: TrainingResult | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.closing.set()
        self.database.close()

    def read(self, path: Path, columns: Columns | None = None) -> Reading:
        """Read a file or folder, but never the database: opening and closing it would drop SQLite's locks."""
        return Reading(path, columns, avoid=self.database.files())

    def has_changed_since(self, snapshot: Snapshot) -> bool:
        with self.database.reading() as connection:
            return meta.revision(connection) != snapshot.table.revision

    def snapshot(self) -> Snapshot:
        """Return the labels as they are now, with the last scores. This never waits for a retraining."""
        trained = self._judgement  # taken first, so that it is never newer than the state
        with self._looking, self.database.reading() as connection:
            self._table = LabelTable.read(connection, self._table)
            return Snapshot(self._table, trained)

    def train(self) -> TrainingResult:
        """Retrain and rescore, if anything has changed."""

        def score(table: LabelTable, feature_cache: FeatureCache) -> TrainingResult:
            if self._judgement is None or self._judgement.table.revision != table.revision:
                models = {kind: training.fit(kind, table, feature_cache) for kind in table.kinds}
                scores = training.score_all(models, table, feature_cache)
                suspects = training.suspects(models, table, feature_cache)
                self._judgement = TrainingResult(table, feature_cache, models, scores, suspects)
            return self._judgement

        with self._learning:
            return self.with_features(score)

    def retrain(self) -> Snapshot:
        """Return a snapshot whose scores are those of its labels."""
        trained = self.train()
        return Snapshot(trained.table, trained)

    def scorer_for(self, kind: Kind) -> Scorer:
        """Return the judge of the current labels, without rescoring what is stored."""
        snapshot = self.snapshot()
        if snapshot.trained and snapshot.is_fresh and kind in snapshot.trained.models:
            return snapshot.trained.models[kind].scorer
        return self.with_features(lambda table, feature_cache: training.fit(kind, table, feature_cache).scorer)

    def with_features(self, work: Callable[[LabelTable, FeatureCache], _Result]) -> _Result:
        """Run `work` on the current state and its features, and again if those are removed under it."""
        while True:
            try:
                with self._learning:
                    table = self.snapshot().table
                    feature_cache = FeatureCache.open(
                        self.database, self.closing, table.ids, table.block_ids, self._feature_cache
                    )
                    self._feature_cache = feature_cache
                return work(table, feature_cache)
            except Outdated:
                continue
