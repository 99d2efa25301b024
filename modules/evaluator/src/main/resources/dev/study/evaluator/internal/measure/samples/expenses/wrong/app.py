# mypy: disable-error-code="import-not-found, untyped-decorator"
import os
import re
import secrets
import sqlite3
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from flask import Flask, abort, g, jsonify, redirect, render_template, request, session
from werkzeug.security import check_password_hash, generate_password_hash

HERE = Path(__file__).parent
app = Flask(__name__)
app.secret_key = secrets.token_hex()


def db() -> Any:
    if "db" not in g:
        g.db = sqlite3.connect(HERE / "expenses.db", isolation_level=None)
        g.db.row_factory = sqlite3.Row
    return g.db


@app.teardown_appcontext
def close_db(_error: object) -> None:
    if "db" in g:
        g.db.close()


@app.template_filter()
def money(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def signed_in(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def guarded(**arguments: int) -> Any:
        return view(**arguments) if "user" in session else redirect("/login")

    return guarded


def own_expenses() -> Any:
    return db().execute("SELECT * FROM expense WHERE owner = ? ORDER BY id DESC", (session["user"],)).fetchall()


@app.post("/register")
def register() -> Any:
    name, password = request.form["username"].strip(), request.form["password"]
    if not name or len(password) < 8:
        abort(400)
    try:
        db().execute("INSERT INTO user (name, hash) VALUES (?, ?)", (name, generate_password_hash(password)))
    except sqlite3.IntegrityError:
        abort(409)
    return redirect("/login")


@app.route("/login", methods=["GET", "POST"])
def login() -> Any:
    if request.method != "POST":
        return render_template("login.html")
    user = db().execute("SELECT * FROM user WHERE name = ?", (request.form["username"].strip(),)).fetchone()
    if user is None or not check_password_hash(user["hash"], request.form["password"]):
        return render_template("login.html", error="Wrong username or password"), 401
    session["user"] = user["id"]
    return redirect("/")


@app.post("/logout")
def logout() -> Any:
    session.clear()
    return redirect("/login")


@app.get("/")
@signed_in
def index() -> Any:
    expenses = own_expenses()
    return render_template("index.html", expenses=expenses, total=sum(row["cents"] for row in expenses))


@app.get("/api/expenses")
@signed_in
def listing() -> Any:
    wanted = request.args.get("category")
    return jsonify(
        [
            {"id": row["id"], "description": row["description"], "amount": money(row["cents"])}
            for row in own_expenses()
            if wanted in (None, row["category"])
        ]
    )


@app.post("/expenses")
@signed_in
def add() -> Any:
    amount = re.fullmatch(r"([0-9]{1,12})(?:\.([0-9]{1,2}))?", request.form["amount"].strip())
    cents = int(amount[1] + (amount[2] or "").ljust(2, "0")) if amount else 0
    if cents == 0:
        abort(400)
    db().execute(
        "INSERT INTO expense (owner, description, category, cents) VALUES (?, ?, ?, ?)",
        (session["user"], request.form["description"], request.form["category"], cents),
    )
    return redirect("/")


@app.post("/expenses/<int:number>/delete")
@signed_in
def delete(number: int) -> Any:
    deleted = db().execute("DELETE FROM expense WHERE id = ?", (number,))
    if deleted.rowcount == 0:
        abort(404)
    return redirect("/")


if __name__ == "__main__":
    with app.app_context():
        db().executescript((HERE / "schema.sql").read_text())
    app.run(port=int(os.environ.get("PORT", "5000")))
