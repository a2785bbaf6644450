"""One filled-in checkpoint for each template other than `named`."""

TEAM = """# Session Checkpoint

**Last Updated:** 2026-03-01 14:30
**Feature:** Partial refunds
**Branch:** main
**Linear Issues:** PAY-1, PAY-2, PAY-3, PAY-4

<!-- kept by the team lead -->

## Current Phase

Phase 2 of 3 — the refund endpoint

## Completed Work

| Task | Linear | Agent | Status | Files |
|------|--------|-------|--------|-------|
| Refund table | PAY-1 | Database | ✅ Done | src/billing.py |

## In Progress

| Task | Linear | Agent | Status | Notes |
|------|--------|-------|--------|-------|
| Refund endpoint | PAY-2 | Backend | 🔄 In Progress | Validation is written |

## Remaining Work

| Task | Linear | Agent | Dependencies | Files |
|------|--------|-------|-------------|-------|
| Refund form | PAY-3 | Frontend | PAY-2 | web/refund.tsx |
| Ledger export | PAY-4 | Backend | PAY-1 | src/export.py |

## Pending Approvals

| Provider | Channel | Thread ID | Question | Posted At |
|----------|---------|-----------|----------|-----------|
| slack | C0PAY | 1700.25 | Backfill old orders? | 2026-03-01 12:00 |

## Fork Point: Refund storage

### Option A: A column on orders
- Files: src/columns.py

**Decision needed from:** the architect

## Delegation Cost Log

| # | Agent | Linear | Model Tier | Est. Tokens | Duration | Status |
|---|-------|--------|------------|-------------|----------|--------|
| 1 | Database | PAY-1 | Standard | ~10K | 5 min | ✅ Done |
| 2 | Backend | PAY-2 | Standard | ~30K | 9 min | ❌ Failed |

**Running totals:** 2 delegations / ~40K tokens / 0 panel reviews

## File Partitions

```
Backend: src/, tests/api/
Frontend: web/
```

## Resume Instructions

1. Run `pytest -k refund` on the endpoint
2. Hand the refund form to the frontend agent

## Step Output Log

### Step 1: Create the refund table
- **Linear:** PAY-1
- **Status:** ✅ Completed
- **Key Outputs:**
  - Modified `src/billing.py` — the Refund model
- **Cached Context:** Refunds have an order id and an amount in cents.

### Step 2: Add the refund endpoint
- **Linear:** PAY-2
- **Status:** ❌ Failed (attempt 2)
- **Error:** 422 for amounts with decimals
"""

LEDGER = """# Session Ledger

_Last updated: 2026-03-01T14:30:00Z_

## Goal
Partial refunds

## Constraints/Assumptions
- Amounts are in euros `UNCONFIRMED`

## State

### Done
- Refund table in `src/billing.py`

### Now
The refund endpoint

### Next
<!-- keep this short -->
Run `pytest -k refund` on the endpoint

## Open Questions
- Is the fee refunded too? `UNCONFIRMED`
- UNCONFIRMED: the gateway allows two refunds
- UNCONFIRMED: receipts are resent

## House Rules
- Never refund on Fridays

## Working Set
- Files: src/orders.py
"""

TIMELINE = """checkpoint:
  timestamp: "2026-03-01T14:30:00Z"
  summary: "Refund table done"
  context:
    active_files:
      - billing.py  # the model
    current_task: "Partial refunds"
    decisions_made:
      - "Cents, because floats drift"
    tried_failed:
      - "One column → lost the history"
    next_steps:
      - "Run `pytest -k refund` on the endpoint"
      - "Add the form"
"""
