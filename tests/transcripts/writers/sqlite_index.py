"""The tables in which Codex and Copilot CLI list their conversations."""

import sqlite3
from contextlib import closing


def put_row(file, table, **row):
    """The first column is the key."""
    key, *others = row
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(f"create table if not exists {table} ({key} primary key, {', '.join(others)})")
        connection.execute(f"replace into {table} values ({', '.join('?' * len(row))})", list(row.values()))
