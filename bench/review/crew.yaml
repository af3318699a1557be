# The pid crew, with time for a slow model.
extends: pid
limits: { callTimeout: 1h }
