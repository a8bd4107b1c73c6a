"""The base class of the API's viewsets, and the view for unknown paths."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.viewsets import ViewSetMixin

from common.api.exceptions import serialize_error
from common.api.parsers import JSONRequest
from common.api.renderers import FirstRendererNegotiation, ORJSONRenderer
from common.api.validation import RequestSpec
from realmwar.core.errors import NotFoundError, format_value

NO_STORE_HEADERS = {"Cache-Control": "no-store"}

RowT = TypeVar("RowT")


class JSONAPIView(GenericAPIView[Any]):
    """Reads and writes JSON whatever the request's headers declare, and forbids caching."""

    content_negotiation_class = FirstRendererNegotiation
    metadata_class = None

    @property
    def default_response_headers(self) -> dict[str, str]:
        return super().default_response_headers | NO_STORE_HEADERS

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Request:
        return JSONRequest(
            request,
            parsers=self.get_parsers(),
            authenticators=self.get_authenticators(),
            negotiator=self.get_content_negotiator(),
            parser_context=self.get_parser_context(request),
        )


class BaseViewSet(ViewSetMixin, JSONAPIView):
    """Checks a request in this order: method (405), token (401), permissions (403, 404), input (400), rate (429).

    A method that is not decorated with `validate_request` accepts neither query parameters nor a body.
    """

    lookup_field = "key"
    lookup_value_converter = "key"
    action_permission_classes: Mapping[str, Sequence[type[BasePermission]]] = {}
    """By action name, the permissions that replace `permission_classes`."""
    cursor_fields: Mapping[str, type] = {"key": str}
    """The `order_by` fields of the list, with the types of their values."""
    throttle_before_validation = False
    """Whether the rate is checked before the input, so that a throttled request's body is not read."""
    validated_data: dict[str, Any]

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    @property
    def request_spec(self) -> RequestSpec:
        return getattr(getattr(self, self.action), "request_spec", None) or RequestSpec()

    @property
    def paginator(self) -> Any:
        """Declared as Any, so that a view can call the methods of its own `pagination_class`."""
        return super().paginator

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.method not in self.allowed_methods or request.method == "OPTIONS":
            raise MethodNotAllowed(str(request.method))
        super().initial(request, *args, **kwargs)

    def get_permissions(self) -> list[Any]:
        permission_classes = self.action_permission_classes.get(self.action, self.permission_classes)
        return [permission_class() for permission_class in permission_classes]

    def check_throttles(self, request: Request) -> None:
        """Also validate the input, since an invalid request normally does not count against a rate limit."""
        if self.throttle_before_validation:
            super().check_throttles(request)
        assert request.parser_context is not None
        request.parser_context["max_body_bytes"] = self.request_spec.max_body_bytes
        self.validated_data = self.request_spec.validate(request)
        if not self.throttle_before_validation:
            super().check_throttles(request)

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        """As in DRF, but never None, because every list is paginated."""
        return list(super().paginate_queryset(queryset) or ())

    def paginate_keys(self, queryset: QuerySet[Any]) -> list[str]:
        """Return only the keys of a page, for a list whose items are loaded separately."""
        return [row["key"] for row in self.paginate_queryset(queryset.values("key"))]


def get_first_or_404(queryset: "QuerySet[Any, RowT]", resource_name: str, key: object) -> RowT:
    """Return the first row of `queryset`, or raise a NotFoundError that names `resource_name` and `key`."""
    for row in queryset[:1]:
        return row
    raise NotFoundError(f"no such {resource_name}: {format_value(key)}")


@csrf_exempt
def handle_unknown_path(request: HttpRequest) -> HttpResponse:
    hint = "see /api/docs/" if request.path.endswith("/") else "paths end with a slash"
    content = ORJSONRenderer().render(serialize_error(NotFoundError.code, f"there is no such path; {hint}"))
    return HttpResponse(content, ORJSONRenderer.media_type, 404, headers=NO_STORE_HEADERS)
