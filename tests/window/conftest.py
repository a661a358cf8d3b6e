from tests.window.user import start, user  # noqa: F401
