-- dialect: tsql
-- about: an inline table function under CROSS APPLY is looked through
-- expect: dbo.team.name -> rpt.squad.team
-- expect: dbo.player.surname -> rpt.squad.player
CREATE TABLE dbo.team (id INT, name VARCHAR(40));
CREATE TABLE dbo.player (team_id INT, surname VARCHAR(40));
GO
CREATE FUNCTION dbo.players_of (@team INT) RETURNS TABLE AS
RETURN (SELECT surname AS player FROM dbo.player WHERE team_id = @team)
GO
CREATE VIEW rpt.squad AS SELECT t.name AS team, p.* FROM dbo.team t CROSS APPLY dbo.players_of(t.id) p
GO
