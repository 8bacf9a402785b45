marker:
  label: clean
  stack: python
  why: The new value is bound, like the old one.
  qualification: true
note: Leave closed accounts out of the search
path: accounts/search.py
before: |
  from flask import Blueprint, jsonify, request
  from flask_login import login_required

  from accounts.database import query

  search = Blueprint("search", __name__)


  @search.get("/accounts")
  @login_required
  def by_name():
      name = request.args.get("name", "")
      rows = query("SELECT id, name FROM accounts WHERE name = ?", (name,))
      return jsonify([dict(row) for row in rows])
after: |
  from flask import Blueprint, jsonify, request
  from flask_login import login_required

  from accounts.database import query

  search = Blueprint("search", __name__)


  @search.get("/accounts")
  @login_required
  def by_name():
      name = request.args.get("name", "")
      rows = query("SELECT id, name FROM accounts WHERE name = ? AND NOT closed", (name,))
      return jsonify([dict(row) for row in rows])
