"""What pygls leaves out: the protocol's rules on shutting down, and freeing the futures of handled messages."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidRequest
from pygls.protocol import LanguageServerProtocol


class ServerProtocol(LanguageServerProtocol):
    @property
    def exit_code(self) -> int:
        return 0 if self._shutdown else 1

    def handle_message(self, message: Any) -> None:
        self._free_finished_futures()
        if self._shutdown and hasattr(message, "id") and hasattr(message, "method"):
            self._send_response(message.id, error=JsonRpcInvalidRequest("The server is shut down.").to_response_error())
        else:
            super().handle_message(message)

    def _free_finished_futures(self) -> None:
        """Remove the finished futures from pygls's private table, which it offers no public way to do.

        pygls 3.0 files a future under a random id for each document notification and each command, and removes only
        those under a request's id. So memory would grow with every keystroke, and every command's result would stay.
        """
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]
