import dataclasses
import importlib
import json
import sys

from drivers import Job

job = Job(**json.loads(sys.argv[1]))
result = importlib.import_module(f"drivers.{job.program}").measure(job)
print(json.dumps(dataclasses.asdict(result)))
