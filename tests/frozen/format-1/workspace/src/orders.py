"""Placing and cancelling orders."""


def can_refund(order):
    return order.is_paid and not order.is_refunded
