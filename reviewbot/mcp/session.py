"""The repository that a server keeps open. Its work runs off the event loop, one piece at a time."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import anyio
from anyio import to_thread

from reviewbot.errors import ReviewbotError
from reviewbot.git.repo import Repository
from reviewbot.git.settings import local_settings
from reviewbot.queries.workspace import Workspace

_Result = TypeVar("_Result")
Report = Callable[[float, float | None, str | None], Awaitable[None]]
_REPORT_SECONDS = 0.25


class Session:
    def __init__(self, folder: Path) -> None:
        self.repo = Repository.open(folder)
        local_settings(self.repo)  # Bad settings are better refused at the start than at each call.
        self._workspace: Workspace | None = None
        self._turn = anyio.Lock()
        self._latest = ""

    async def run(self, work: Callable[[Workspace], _Result], report: Report) -> _Result:
        """Work that the client gives up on is finished all the same, so that its next try finds the cache warm."""
        async with self._turn:
            self._latest, sent = "", list[str]()

            async def tell() -> None:
                # Progress must rise, and the stages to come are not known, so it counts the reports.
                if self._latest and sent[-1:] != [self._latest]:
                    sent.append(self._latest)
                    with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                        await report(len(sent), None, sent[-1])

            async def keep_telling() -> None:
                while True:
                    await anyio.sleep(_REPORT_SECONDS)
                    await tell()

            async with anyio.create_task_group() as group:
                group.start_soon(keep_telling)
                try:
                    result = await to_thread.run_sync(self._do, work)
                except Exception as error:  # A task group would wrap it.
                    failure: Exception | None = error
                else:
                    failure = None
                group.cancel_scope.cancel()
            if failure:
                raise failure
            await tell()
            return result

    def close(self) -> None:
        workspace, self._workspace = self._workspace, None
        if workspace:
            workspace.close()
        self.repo.close()

    def _do(self, work: Callable[[Workspace], _Result]) -> _Result:
        settings = local_settings(self.repo)
        if self._workspace and (self._workspace.settings != settings or _has_lost_its_cache(self._workspace)):
            self.close()
        self._workspace = self._workspace or Workspace(self.repo, settings, self._note)
        try:
            return work(self._workspace)
        except ReviewbotError:
            raise
        except Exception:
            self.close()  # The resolver may have been left in the middle of a question.
            raise

    def _note(self, stage: str, done: int, total: int) -> None:
        if total:
            self._latest = f"{stage}: {done:,} of {total:,}"


def _has_lost_its_cache(workspace: Workspace) -> bool:
    """It was cleared, or it was mended and would say so in every answer."""
    store = workspace.index.store
    return store.folder is not None and (bool(store.notices) or not store.folder.exists())
