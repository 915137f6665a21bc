from tests.support.reviews import check_review


def test_queueing_a_task_passes_its_arguments():
    check_review("""
        #- tasks.py
        from celery import shared_task
        @shared_task(bind=True)
        - def order(self, bales): ...
        + def order(self, bales, farm=None, *, day): ...
        @shared_task
        - def feed(pen): ...
        + def feed(hay, pen): ...
        #- barn.py
        import tasks
        from tasks import feed, order
        tasks.order.delay(4)  # breaks [missing-argument]: `day`
        order.apply_async((4,), countdown=3)  # breaks [missing-argument]
        order.apply_async(args=[4], kwargs=more)  # affected
        feed.si(1)  # breaks [missing-argument]
        feed.s(1)  # affected
        feed.apply_async(**options)  # affected
    """)


def test_only_a_task_is_called_by_delay():
    check_review("""
        #- jobs.py
        - def order(bales): ...
        + def order(bales, farm): ...
        #- barn.py
        from jobs import order
        order.delay(4)  # affected
    """)


def test_schedules_and_send_task_name_tasks():
    check_review("""
        #- zoo/tasks.py
        from zoo.celery import app
        @app.task
        - def order(): ...
        + def buy(): ...
        - @app.task
        - def feed(): ...
        + @app.task(name="zoo.tasks.feed")
        + def give_food(): ...
        - @app.task(name="wash-all")
        + @app.task(name="wash-pens")
        def wash(): ...
        #- zoo/celery.py
        app.conf.beat_schedule = {"daily": {"task": "wash-all", "schedule": 60}}  # likely [lost-key]
        app.send_task("zoo.tasks.order")  # likely [lost-key]
        app.send_task("zoo.tasks.feed")
    """)


def test_a_task_is_named_after_its_module():
    check_review("""
        #- src/zoo/tasks/__init__.py
        from celery import shared_task
        - @shared_task
        - def order(): ...
        #- src/zoo/barn.py
        from celery import shared_task
        + @shared_task
        + def order(): ...
        #- src/zoo/celery.py
        app.send_task("zoo.tasks.order")  # likely [lost-key]
        app.send_task("farm.tasks.order")  # unresolved
    """)


def test_a_renamed_file_renames_its_tasks():
    check_review("""
        #- zoo/tasks.py
        - from celery import shared_task
        - @shared_task
        - def order(): ...
        #- zoo/jobs.py
        + from celery import shared_task
        + @shared_task
        + def order(): ...
        #- zoo/celery.py
        app.send_task("zoo.tasks.order")  # likely [lost-key]
    """)


def test_an_immutable_signature_may_have_its_arguments_edited():
    check_review("""
        #- tasks.py
        from celery import shared_task
        @shared_task
        - def feed(pen): ...
        + def feed(pen, hay): ...
        #- barn.py
        from tasks import feed
        job = feed.si(1)  # affected
        job.kwargs["hay"] = 2
    """)
