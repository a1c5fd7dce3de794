package app

// addFeatures fills the Mux. The order is that of help, and of the Home tab.
func (a *App) addFeatures() error {
	a.addBrain()

	// coauthor

	a.addSkills()

	a.addTeamwork()

	return a.addHealth()
}
