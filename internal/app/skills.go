package app

import (
	"github.com/weft/weft/handlers/skillcmd"
	"github.com/weft/weft/skills"
)

func (a *App) addSkills() {
	installer := skills.NewInstaller(a.Catalog, a.Config.Skills, a.Config.Sources)
	skillcmd.Add(a.Mux, a.Catalog, installer, a.Config.SkillCommands)
}
