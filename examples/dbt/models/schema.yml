version: 2

models:
  - name: orders
    description: One row for each order, as it is now
    columns:
      - name: order_id
        description: The primary key
        data_tests: [unique, not_null]
      - name: customer_id
        description: |
          Who placed it.
          It's the key of customers.
        data_tests:
          - relationships:
              arguments:
                to: ref('customers')
                field: customer_id
      - name: day
        description: The day on which the order was placed
  - name: order_events
    description: Each state that an order has been in
  - name: customers
    description: Everyone who has had an account, in a merge-on-read table
  - name: daily_revenue
    description: What was paid for each day's orders. A run replaces the newest days
  - name: yearly_orders
    description: The number of orders in each state, one year at a time
  - name: customer_value
    description: What each customer has paid
