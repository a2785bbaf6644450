def place():
    return 1
