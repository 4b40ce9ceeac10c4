"""The HTML around a guest's gallery, and errors in words for a browser."""

from html import escape

from fastapi import Request
from fastapi.responses import HTMLResponse

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex"><title>{title}</title><link rel="icon" href="/static/logo.svg">
<link rel="stylesheet" href="/static/guest.css">
<main><h1>{title}</h1>{body}</main></html>"""
_GALLERY = """<script type="module" src="/static/guest/gallery.js"></script>
<noscript><p>The gallery needs JavaScript. You can still <a href="{archive}">download everything</a>.</p></noscript>"""


def gallery(title: str, archive: str) -> HTMLResponse:
    return HTMLResponse(_PAGE.format(title=escape(title), body=_GALLERY.format(archive=escape(archive))))


def wants_words(request: Request) -> bool:
    """Whether a person has followed a link to a guest's address or an archive, and a program is not asking."""
    is_followed = request.url.path.startswith(("/guest/", "/api/archive.zip"))
    return is_followed and "text/html" in request.headers.get("accept", "")


def in_words(message: str, status: int) -> HTMLResponse:
    title = "Nothing here" if status == 404 else "That did not work"
    return HTMLResponse(_PAGE.format(title=title, body=f'<p class="muted">{escape(message)}</p>'), status)
