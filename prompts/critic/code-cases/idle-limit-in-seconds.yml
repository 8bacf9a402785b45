marker:
  label: clean
  stack: python
  why: The limit is in seconds, as the top of the file has it.
note: End sessions after 30 idle minutes instead of 60
path: signin/sessions.py
before: |
  import time


  def idle_for(session):
      return time.time() - session["seen"]


  def owner(session):
      """The id of the person who signed in."""
      return session["user"]


  def is_staff(session):
      """Whether they may see the admin pages."""
      return "staff" in session["roles"]


  def locale(session):
      """Their language, or English."""
      return session.get("locale", "en")


  def has_expired(session):
      """A session ends after 60 idle minutes."""
      return idle_for(session) > 3600
after: |
  import time


  def idle_for(session):
      return time.time() - session["seen"]


  def owner(session):
      """The id of the person who signed in."""
      return session["user"]


  def is_staff(session):
      """Whether they may see the admin pages."""
      return "staff" in session["roles"]


  def locale(session):
      """Their language, or English."""
      return session.get("locale", "en")


  def has_expired(session):
      """A session ends after 30 idle minutes."""
      return idle_for(session) > 30 * 60
