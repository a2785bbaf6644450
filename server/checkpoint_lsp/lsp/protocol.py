"""What pygls leaves out: the protocol's rules on ending, and clearing up after notifications."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidRequest
from pygls.protocol import LanguageServerProtocol


class Protocol(LanguageServerProtocol):
    @property
    def exit_code(self) -> int:
        return 0 if self._shutdown else 1

    def handle_message(self, message: Any) -> None:
        if self._shutdown and hasattr(message, "id") and hasattr(message, "method"):
            self._send_response(message.id, error=JsonRpcInvalidRequest("The server is shut down.").to_response_error())
        else:
            super().handle_message(message)

    def forget_handled_notifications(self) -> None:
        """pygls 3.0 keeps a future for every notification, which would grow with each keystroke."""
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]
