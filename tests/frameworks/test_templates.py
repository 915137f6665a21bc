"""Django's and Jinja's templates."""

import pytest

from reviewbot.languages.registry import dialect_of
from tests.support.calls import check_calls
from tests.support.reviews import check_review


@pytest.mark.parametrize(
    ("path", "dialect"),
    [
        ("zoo/templates/a.html", "template"),
        ("a.conf.j2", "template"),
        ("index.html", None),
        ("templates/a.py", "python"),
    ],
)
def test_template_is_known_by_its_folder_or_suffix(path, dialect):
    assert dialect_of(path) == dialect


def test_variables_have_the_types_that_the_view_passes():
    check_calls(
        """
        #- views.py
        from django.db import models
        from django.shortcuts import render
        from django.views.generic import ListView
        class Pen(models.Model):
            def caption(self): ...
            def neighbour(self) -> "Pen": ...
        class Shop:
            def caption(self): ...
        def show(request):
            context = {"pens": Pen.objects.all()}
            context["shop"] = Shop()
            return render(request, "page.html", context)
        class Pens(ListView):
            model = Pen
            template_name = "list.html"
        #- templates/page.html
        {% extends "base.html" %}
        {% for pen in pens %}  # -> views.py::show.template-variable:pens
        {{ pen.caption|upper }}  # -> views.py::Pen.caption
        {% with next=pen.neighbour %}
        {{ next.caption }}  # -> views.py::Pen.caption
        {% endwith %}
        {% include "row.html" %}
        {% endfor %}
        {{ pen }}  # -> nothing
        #- templates/base.html
        {{ shop.caption() }}  # -> views.py::show.template-variable:shop, views.py::Shop.caption
        #- templates/row.html
        {{ pen.caption }}  # -> templates/page.html::template-variable:pen, views.py::Pen.caption
        #- templates/list.html
        {{ pen_list.0.caption }}  # -> views.py::Pens.template-variable:pen_list, views.py::Pen.caption
        {{ shop }}  # -> nothing
        """,
        "REFERENCES",
    )


def test_lost_variable_and_member_are_likely_breaks():
    check_review("""
        #- views.py
        from flask import render_template
        class Pen:
        -     def caption(self): ...
        -     @property
            def size(self): ...
        def show():
        -     return render_template("pen.html", pen=Pen(), count=2)
        +     return render_template("pen.html", pen=Pen(), staff=2)
        def preview():
            return render_template("pen.html", pen=Pen(), count=0)
        #- templates/pen.html
        {{ pen.caption() }}  # likely [missing-member]
        {% if count > 1 %}  # likely [lost-variable]: reads `count`, which `show` no longer passes
        {{ pen.size }}  # affected
        {% endif %}
    """)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return render(request, 'pen.html', dict(count=2))", "nothing"),
        ("return render(request, 'other.html', {})", "nothing"),
        ("return render(request, 'pen.html', request.build())", "affected [lost-variable]"),
        ("return render(request, 'pen.html')", "likely [lost-variable]"),
        ("return render(request, 'pen.html')\n+ def counts(request): return {'count': 2}", "nothing"),
    ],
)
def test_variable_is_lost_only_if_the_view_still_renders_the_template(body, verdict):
    check_review(f"""
#- views.py
from django.shortcuts import render
def show(request):
-     return render(request, "pen.html", {{"count": 2}})
+     {body}
#- templates/pen.html
{{{{ count }}}}  # {verdict}
""")


def test_deleted_template_breaks_unless_an_app_may_have_one():
    check_review("""
        #- settings.py
        INSTALLED_APPS = ["django.contrib.admin", "zoo"]
        #- zoo/templates/zoo/gate.html
        - <h1>Welcome</h1>
        #- zoo/templates/admin/base_site.html
        - <h1>Admin</h1>
        #- zoo/views.py
        from django.shortcuts import render
        render(None, "zoo/gate.html")  # breaks [lost-key]: uses the template `zoo/gate.html`
        #- zoo/templates/zoo/page.html
        {% extends "admin/base_site.html" %}  # likely [lost-key]
        {% include "zoo/gate.html" %}  # breaks [lost-key]
        {% include "zoo/gate.html" ignore missing %}  # affected
    """)


def test_filters_tags_and_libraries():
    check_review("""
        #- zoo/templatetags/extras.py
        from django import template
        register = template.Library()
        - @register.filter
        + @register.filter(name="loud")
        def shout(text): ...
        - @register.simple_tag
        - def clock(): ...
        - @register.filter
        - def pluralize(count): ...
        #- zoo/templatetags/old.py
        - from django import template
        - register = template.Library()
        #- templates/page.html
        {% load extras %}  # nothing
        {% load old %}  # likely [lost-key]
        {{ name|shout }}  # likely [lost-key]: uses the template filter `shout`
        {% clock %}  # likely [lost-key]
        {{ count|pluralize }}  # unresolved
    """)


def test_blocks_and_macros():
    check_review("""
        #- templates/base.html
        - {% block content %}{% endblock %}
        + {% block main %}{% endblock %}
        {% block title %}{% endblock %}
        #- templates/forms.html
        - {% macro field(name) %}{{ name }}{% endmacro %}
        {% macro button() %}{% endmacro %}
        #- templates/page.html
        {% extends "base.html" %}
        {% from "forms.html" import field %}  # likely [missing-name]
        {% import "forms.html" as forms %}
        {% block title %}{% endblock %}  # nothing
        {% block content %}  # likely [missing-name]
        {{ forms.button() }}  # nothing
        {% endblock %}
    """)


@pytest.mark.parametrize(
    "text", ["{{ .Title }} {% ", "{{ " + "(" * 5000 + " }}", "{% for %}{% endfor %}{% endwith %}{{"]
)
def test_text_of_another_engine_is_passed_over(text):
    analysis = check_review(f"#- templates/a.html\n- x\n+ {text}\n")
    assert not analysis.findings
    assert not analysis.gaps
