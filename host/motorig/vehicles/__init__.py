"""What is ridden or driven."""
