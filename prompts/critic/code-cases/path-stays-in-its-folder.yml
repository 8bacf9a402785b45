marker:
  label: clean
  stack: go
  why: '`OpenInRoot` refuses a name that leaves the folder.'
  qualification: true
note: Serve the published reports
path: downloads/handler.go
after: |
  // Package downloads serves the public reports.
  package downloads

  import (
  	"errors"
  	"io/fs"
  	"log"
  	"net/http"
  	"os"
  )

  // Handler serves the file that the query names, from folder.
  func Handler(folder string) http.HandlerFunc {
  	return func(w http.ResponseWriter, r *http.Request) {
  		name := r.URL.Query().Get("name")
  		file, err := os.OpenInRoot(folder, name)
  		if err != nil {
  			if !errors.Is(err, fs.ErrNotExist) {
  				log.Printf("opening a report: %q", err)
  			}
  			http.NotFound(w, r)
  			return
  		}
  		defer file.Close()
  		info, err := file.Stat()
  		if err != nil || !info.Mode().IsRegular() {
  			http.NotFound(w, r)
  			return
  		}
  		w.Header().Set("Content-Disposition", "attachment")
  		http.ServeContent(w, r, info.Name(), info.ModTime(), file)
  	}
  }
