package app

import (
	"path/filepath"

	"github.com/weft/weft/handlers/coauthor"
	"github.com/weft/weft/internal/document"
)

func (a *App) addCoauthor() error {
	dir := a.Config.General.ConfigDir
	if dir != "" {
		dir = filepath.Join(dir, "templates")
	}
	templates, err := document.LoadTemplates(dir)
	if err != nil {
		return err
	}
	coauthor.Add(a.Mux, coauthor.Options{Settings: a.Config.Documents, Templates: templates, Catalog: a.Catalog, Consult: a.Brain.Consult})
	return nil
}
