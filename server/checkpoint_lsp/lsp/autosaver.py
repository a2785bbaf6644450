"""When the server autosaves: on the interval, when the user has been idle, and at shutdown."""

import asyncio
import logging
import time

from ..actions.save.autosave import AutosaveRequest, autosave_if_wanted
from ..conversations.triggers import Trigger
from ..errors import describe
from ..note.header_records import NO_EDITOR_STATE
from .folder import Folder
from .worker import Worker

log = logging.getLogger("checkpoint")


class Autosaver:
    def __init__(self, folder: Folder, *, is_enabled: bool) -> None:
        """It is not enabled for another work tree that the user has only looked at."""
        self.folder, self.is_enabled = folder, is_enabled
        self.editor_state = NO_EDITOR_STATE
        self._worker = Worker("Autosaving", self._run)
        self._worker.wake()

    def close(self) -> None:
        self._worker.stop()
        if self.is_enabled:
            self.save(Trigger.SHUTDOWN)

    async def _run(self) -> None:
        saved_at, idle_since = time.monotonic(), None
        while True:
            settings = self.folder.workspace.config.autosave
            await asyncio.sleep(max(0.05, min(15, settings.interval_minutes * 15, settings.idle_minutes * 15)))
            if not self.is_enabled:
                continue
            now, active_at = time.monotonic(), self.folder.active_at
            if now - saved_at >= settings.interval_minutes * 60:
                saved_at = now
                await asyncio.to_thread(self.save, Trigger.INTERVAL)
            elif now - active_at >= settings.idle_minutes * 60 and idle_since != active_at:
                idle_since = active_at
                await asyncio.to_thread(self.save, Trigger.IDLE)

    def save(self, reason: str) -> None:
        try:
            autosave_if_wanted(self.folder.workspace.refreshed(), AutosaveRequest(reason, None, self.editor_state))
        except Exception as error:
            log.warning("The autosave failed: %s", describe(error))
