"""The WSGI application, for any server."""

from django.core.wsgi import get_wsgi_application

from config.startup import start_django
from config.tuning import configure_runtime

configure_runtime()
start_django()
application = get_wsgi_application()
