session:
  ledger: true
