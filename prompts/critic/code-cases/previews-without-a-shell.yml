marker:
  label: clean
  stack: python
  why: The title is one argument of a command that has no shell.
  qualification: true
note: Make previews of uploaded recordings
path: media/previews.py
after: |
  """Makes a short preview of each recording that a user uploads."""

  import json
  import logging
  import subprocess
  import tempfile
  from dataclasses import dataclass
  from pathlib import Path
  from uuid import UUID

  log = logging.getLogger(__name__)

  PREVIEW_SECONDS = 30
  LONGEST_TITLE = 120
  TIMEOUT_SECONDS = 120


  class PreviewError(Exception):
      """The recording could not be read or converted."""


  @dataclass(frozen=True)
  class Upload:
      id: UUID
      title: str  # as the user typed it


  def run(command):
      try:
          done = subprocess.run(command, check=True, capture_output=True, timeout=TIMEOUT_SECONDS)
      except (OSError, subprocess.SubprocessError) as error:
          raise PreviewError(f"{command[0]} failed") from error
      return done.stdout


  def duration(source):
      output = run(["ffprobe", "-v", "error", "-f", "wav", "-show_format", "-of", "json", str(source)])
      try:
          return float(json.loads(output)["format"]["duration"])
      except (KeyError, ValueError) as error:
          raise PreviewError("the recording has no duration") from error


  def window(seconds):
      """The middle of the recording, or all of a short one."""
      length = min(seconds, PREVIEW_SECONDS)
      return (seconds - length) / 2, length


  def tidy(title):
      printable = "".join(character for character in title if character.isprintable())
      return printable.strip()[:LONGEST_TITLE] or "Untitled"


  def cut(source, target, start, length):
      span = ["-ss", f"{start:.3f}", "-t", f"{length:.3f}"]
      run(["ffmpeg", "-nostdin", *span, "-f", "wav", "-i", str(source), str(target)])


  def tag(source, target, title):
      command = ["ffmpeg", "-nostdin", "-i", str(source), "-c", "copy"]
      command += ["-metadata", f"title={title}", str(target)]
      run(command)


  def make_preview(upload, recordings, previews):
      """The preview appears whole or not at all."""
      source = Path(recordings, f"{upload.id}.wav").resolve()
      target = Path(previews, f"{upload.id}.mp3").resolve()
      start, length = window(duration(source))
      with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
          plain, tagged = Path(scratch, "plain.mp3"), Path(scratch, "tagged.mp3")
          cut(source, plain, start, length)
          tag(plain, tagged, tidy(upload.title))
          tagged.replace(target)
      return target


  def make_previews(uploads, recordings, previews):
      """Returns the uploads that failed, for the caller to queue again."""
      failed = []
      for upload in uploads:
          try:
              make_preview(upload, recordings, previews)
          except PreviewError:
              log.exception("No preview for %s", upload.id)
              failed.append(upload)
      return failed
