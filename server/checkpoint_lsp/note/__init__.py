"""The model of a note, and the code that parses, writes and recognises one. It reads no user's file."""
