version: 2

models:
  - name: orders
    description: One row for each order, as it is now
    columns:
      - name: order_id
        description: The primary key
      - name: day
        description: The day on which the order was placed
  - name: daily_revenue
    description: What was paid for each day's orders
