"""The version of the library and the server."""

VERSION = "0.2.0.dev0"
