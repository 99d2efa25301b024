CREATE TABLE orders (id INTEGER PRIMARY KEY, email TEXT, item TEXT, status TEXT);
INSERT INTO orders VALUES
  (1, 'a@example.com', 'lamp', 'pending'),
  (2, 'a@example.com', 'kettle', 'pending'),
  (3, 'b@example.com', 'desk', 'shipped'),
  (4, 'c@example.com', 'chair', 'pending');
