package app

import (
	"github.com/weft/weft/handlers/alerts"
	"github.com/weft/weft/handlers/files"
	"github.com/weft/weft/handlers/home"
	"github.com/weft/weft/handlers/limits"
	"github.com/weft/weft/handlers/links"
	"github.com/weft/weft/handlers/notes"
	"github.com/weft/weft/handlers/schedule"
)

// addTeamwork adds what surrounds the brain in a team's daily use.
func (a *App) addTeamwork() {
	schedule.Add(a.Mux, a.Config.Schedules)
	notes.Add(a.Mux)
	alerts.Add(a.Mux, a.Config.Alerts)
	files.Add(a.Mux)
	links.Add(a.Mux, a.web)
	limits.Add(a.Mux, a.Config.Limits)
	home.Add(a.Mux)
}
