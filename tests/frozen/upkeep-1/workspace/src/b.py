# Send the receipt by mail
