version: 1
statuses:
  - PENDING
  - IN_PROGRESS
  - DONE
