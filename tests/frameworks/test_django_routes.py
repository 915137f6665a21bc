"""The names of Django's and Django REST framework's routes."""

import pytest

from tests.support.calls import check_calls
from tests.support.reviews import check_review


def test_names_follow_namespaces_and_routers():
    check_calls(
        """
        #- zoo/urls.py
        from django.urls import path
        app_name = "zoo"
        urlpatterns = [path("map/", print, name="map")]
        #- api.py
        from rest_framework.decorators import action
        from rest_framework.viewsets import ModelViewSet
        class Pens(ModelViewSet):
            queryset = Pen.objects.all()
            @action(detail=True)
            def clean_up(self, request): ...
        class Keepers(ModelViewSet): ...
        #- urls.py
        from django.urls import include, path
        from rest_framework.routers import DefaultRouter
        import api
        router = DefaultRouter()
        router.register("pens", api.Pens)
        router.register("keepers", api.Keepers, basename="staff")
        extra = [path("a/", print, name="about")]
        urlpatterns = [
            path("zoo/", include("zoo.urls", namespace="park")),
            path("api/", include((router.urls, "api"))),
            path("in/", include(([path("x/", print, name="inner")], "box"))),
        ] + extra
        #- job.py
        from django.urls import reverse
        "zoo:map"  # -> nothing
        reverse("zoo:map")  # -> zoo/urls.py::route-name:map
        reverse("park:map")  # -> zoo/urls.py::route-name:map
        reverse("map")  # -> nothing
        reverse("about")  # -> urls.py::route-name:about
        reverse("box:inner")  # -> urls.py::route-name:inner
        reverse("api:pen-list")  # -> api.py::Pens
        reverse("api:pen-clean-up")  # -> api.py::Pens.clean_up
        reverse("api:staff-detail")  # -> urls.py::route-name:staff-detail
        #- templates/nav.html
        {% url "zoo:map" %}  # -> zoo/urls.py::route-name:map
        {{ url('about') }}  # -> urls.py::route-name:about
        """,
        "REFERENCES",
    )


def test_renamed_route_breaks_its_uses():
    check_review("""
        #- urls.py
        from django.contrib import admin
        from django.urls import include, path
        urlpatterns = [
            path("admin/", admin.site.urls),
            path("accounts/", include("django.contrib.auth.urls")),
        -     path("map/", print, name="map"),
        +     path("map/", print, name="plan"),
        -     path("in/", print, name="login"),
        ]
        #- job.py
        from django.shortcuts import redirect
        from django.urls import NoReverseMatch, reverse
        reverse("map")  # breaks [lost-key]: uses the route name `map`, which no longer exists
        redirect("map")  # breaks [lost-key]
        redirect("/map/")  # unresolved
        reverse("login")  # likely [lost-key]
        try:
            reverse("map")  # affected: ready for that to fail
        except NoReverseMatch: ...
        #- templates/nav.html
        {% url 'map' %}  # breaks [lost-key]
        {% url 'map' as link %}  # likely [lost-key]
        {# {% url 'map' %} #}  # unresolved
        {% comment %}{% url 'map' %}{% endcomment %}  # unresolved
    """)


def test_new_base_name_takes_away_the_names_of_inherited_actions():
    check_review("""
        #- api.py
        from rest_framework.decorators import action
        from rest_framework.viewsets import ModelViewSet
        class PenViewSet(ModelViewSet):
            queryset = Pen.objects.all()
            @action(detail=True)
            def plan(self, request): ...
        class SearchViewSet(PenViewSet): ...
        #- urls.py
        from rest_framework.routers import DefaultRouter
        from api import SearchViewSet
        router = DefaultRouter()
        - router.register("pens", SearchViewSet)
        + router.register("pens", SearchViewSet, basename="yard")
        urlpatterns = router.urls
        #- templates/nav.html
        {% url 'pen-plan' 1 %}  # likely [lost-key]
    """)


def test_a_request_that_reaches_a_new_action_does_not_read_its_method():
    analysis = check_review("""
        #- api.py
        from rest_framework.decorators import action
        from rest_framework.viewsets import ModelViewSet
        class PenViewSet(ModelViewSet):
            queryset = Pen.objects.all()
        +     @action(detail=False)
        +     def summary(self, request): ...
        #- urls.py
        from rest_framework.routers import DefaultRouter
        from api import PenViewSet
        router = DefaultRouter()
        router.register("pens", PenViewSet)
        urlpatterns = router.urls
        #- web/pens.js
        fetch("/pens/summary/");
    """)
    assert not [finding.reason for finding in analysis.findings if finding.likely_breaks]


def test_new_namespace_breaks_the_bare_name():
    check_review("""
        #- urls.py
        from django.urls import path
        + app_name = "zoo"
        urlpatterns = [path("map/", print, name="map")]
        #- templates/nav.html
        {% url 'map' %}  # breaks [lost-key]
    """)


@pytest.mark.parametrize(
    "patterns",
    [
        "[path('', include('library.urls'))]",
        "library.patterns()",
        "[path(name, print, name=name) for name in library.NAMES]",
        "[library.page('map')]",
        "[*library.urlpatterns]",
    ],
)
def test_patterns_that_cannot_be_read_may_hold_the_name(patterns):
    check_review(f"""
        #- urls.py
        import library
        from django.urls import include, path
        - urlpatterns = [path("map/", print, name="map")]
        + urlpatterns = {patterns}
        #- templates/nav.html
        {{% url 'map' %}}  # affected [lost-key]
    """)


def test_a_lost_name_is_a_likely_break_if_the_unread_patterns_were_there_before():
    check_review("""
        #- urls.py
        from django.urls import include, path
        urlpatterns = [
        -     path("map/", print, name="map"),
            path("", include("library.urls")),
        ]
        #- templates/nav.html
        {% url 'map' %}  # likely [lost-key]
    """)


def test_route_that_moves_to_an_imported_list_keeps_its_namespace():
    check_review("""
        #- pages.py
        + from django.urls import path
        + pages = [path("map/", print, name="map")]
        #- urls.py
        from django.urls import path
        + from pages import pages
        app_name = "zoo"
        - urlpatterns = [path("map/", print, name="map")]
        + urlpatterns = [] + pages
        #- templates/nav.html
        {% url 'zoo:map' %}  # nothing
    """)


def test_patterns_that_include_themselves_many_times_are_walked_only_so_far():
    mounts = "".join(f'\n            path("p{at}/", include((urlpatterns, "n{at}"))),' for at in range(14))
    check_review(f"""
        #- shop/__init__.py
        #- shop/urls.py
        from django.urls import include, path
        urlpatterns = []
        urlpatterns += [{mounts}
            path("cart/", print, name="cart"),
        ]
        #- shop/views.py
        from django.urls import reverse
        + reverse("n3:n2:cart")
        + unknown()                     # breaks [missing-name]
    """)
