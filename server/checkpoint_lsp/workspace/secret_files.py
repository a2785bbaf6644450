"""Files whose name says that they hold secrets. They are never copied, hashed into a header or shown."""

from ..fs.content import normalise
from . import globs

_SECRET_NAMES = (
    ".env", ".env.*", "*.env", ".envrc", ".npmrc", ".pypirc", ".netrc", ".pgpass", ".htpasswd", "*.pem", "*.key",
    "*.p12", "*.pfx", "*.jks", "*.keystore", "*.kdbx", "*.tfvars", "*.tfstate", "id_rsa*", "id_dsa*", "id_ecdsa*",
    "id_ed25519*", "credentials", "*credentials*.json", "credentials.y*ml",
    "secret*.json", "secret*.y*ml", "secret*.toml", "service-account*.json",
)  # fmt: skip


def is_secret_like(path: str) -> bool:
    name = path.rpartition("/")[2]
    return globs.matches(name, _SECRET_NAMES) and not name.endswith((".example", ".sample", ".template"))


def is_private_key(content: bytes) -> bool:
    return b"PRIVATE KEY-----\n" in normalise(content[:4096])
