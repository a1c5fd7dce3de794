package app

import (
	"github.com/weft/weft/docs"
	"github.com/weft/weft/handlers/brain"
)

func (a *App) addBrain() {
	a.Brain = brain.Add(a.Mux, brain.Options{
		Skills: a.Catalog, Tools: a.Tools, Manual: docs.Manual, ConfigDir: a.Config.General.ConfigDir,
		Settings: func() map[string]string {
			effective := a.Config
			effective.Model = effective.Model.Effective()
			values := map[string]string{}
			for _, s := range effective.Settings() {
				values[s.Name] = s.Value
			}
			return values
		},
	})
}
