package app

// addFeatures fills the Mux. The order is that of help, and of the Home tab.
func (a *App) addFeatures() error {
	a.addBrain()

	if err := a.addCoauthor(); err != nil {
		return err
	}

	a.addSkills()

	a.addTeamwork()

	return a.addHealth()
}
