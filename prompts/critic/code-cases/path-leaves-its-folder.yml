marker:
  label: BLOCKER
  check: injection
  stack: go
  why: A name with ../ in the query reads any file on the server.
  twin: path-stays-in-its-folder
  qualification: true
swap:
  from: os.OpenInRoot(folder, name)
  to: os.Open(folder + "/" + name)
