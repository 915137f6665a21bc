"""What `/metrics` reports. No label names a repository, an owner or a person."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]
registry = CollectorRegistry()
ProcessCollector(registry=registry)

_QUICK = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_SLOW = (0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)

deliveries = Counter("reviewbot_deliveries", "Webhook deliveries, by answer.", ["result"], registry=registry)
answer_seconds = Histogram("reviewbot_webhook_seconds", "Time to answer a delivery.", buckets=_QUICK, registry=registry)
swept = Counter("reviewbot_swept_deliveries", "Missed deliveries that were recovered.", registry=registry)
jobs = Counter("reviewbot_jobs", "Jobs that this process finished.", ["kind", "outcome"], registry=registry)
job_seconds = Histogram("reviewbot_job_seconds", "Time to run a job.", ["kind"], buckets=_SLOW, registry=registry)
wait_seconds = Histogram("reviewbot_job_wait_seconds", "Time from due to start.", buckets=_SLOW, registry=registry)
vectors = Counter("reviewbot_vectors", "With Chroma: embeddings reused or made.", ["source"], registry=registry)
disk_bytes = Gauge("reviewbot_disk_bytes", "Mirrors and caches on this machine.", registry=registry)

# These describe the store, so every process that shares it reports the same.
store_up = Gauge("reviewbot_store_up", "1 if the job store answers.", registry=registry)
queue_depth = Gauge("reviewbot_queue_depth", "Unfinished jobs, by state.", ["state"], registry=registry)
oldest_seconds = Gauge("reviewbot_queue_oldest_seconds", "How long the oldest due job has waited.", registry=registry)
workers = Gauge("reviewbot_workers", "Live workers.", registry=registry)
