def refund(cents):
    return cents
# edited after the save
