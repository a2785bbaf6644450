# Round each refund to whole cents
