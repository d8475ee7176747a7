"""The headers that tell browsers and caches what they may do with any reply."""

from base64 import b64encode
from hashlib import sha256

from flask import Response

# A proxy may pass /caddie on as /, and then only the browser can tell that the page's relative URLs lack a slash.
# No file can be loaded from such an address, so this is the one script that the policy allows inside a page.
ADD_LAST_SLASH = (
    'if (!location.pathname.endsWith("/")) '
    "location.replace(`${location.origin}${location.pathname}/${location.search}${location.hash}`);"
)
_SCRIPTS = f"'self' 'sha256-{b64encode(sha256(ADD_LAST_SLASH.encode()).digest()).decode()}'"
_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src {_SCRIPTS}; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def restrict(response: Response) -> Response:
    # Without this, a shared cache such as Varnish keeps a reply for minutes, and a job seems never to end.
    response.headers.setdefault("Cache-Control", "no-store")
    for name, value in _SECURITY_HEADERS.items():
        response.headers.add(name, value)
    return response
